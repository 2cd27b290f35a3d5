/** "Gmbl", in the header of every file of ours. */
export const APPLICATION_ID = 0x476d626c;

/** Entry k takes a file from version k to k + 1. Add to the end, and never change one that has been released. */
export const MIGRATIONS: readonly string[] = [
  `
  create table species (id integer primary key autoincrement, name text not null unique) strict;
  create table actions (id integer primary key autoincrement, name text not null unique) strict;

  create table families (
    id integer primary key autoincrement,
    species_id integer not null references species,
    action_id integer not null references actions,
    runs integer not null default 0,
    generations integer not null default 0,
    best_fitness real,
    best_generation_id integer,
    unique (species_id, action_id)
  ) strict;
  create index families_by_action on families (action_id);

  create table characters (hash text primary key, glb blob not null) strict;
  create table scenes (hash text primary key, json text not null) strict;

  create table runs (
    id integer primary key autoincrement,
    family_id integer not null references families,
    key text unique,
    search text,
    -- 1 for the run that takes a family's generations when they name no run.
    is_default integer not null default 0,
    label text not null default '',
    scene text references scenes,
    character text references characters,
    created_at integer not null,
    generations integer not null default 0,
    best_fitness real,
    best_generation_id integer
  ) strict;
  create index runs_by_family on runs (family_id, id, generations);
  create index runs_by_search on runs (search);
  create index runs_by_scene on runs (scene);
  create index runs_by_character on runs (character);
  create unique index default_runs on runs (family_id) where is_default;

  create table generations (
    id integer primary key autoincrement,
    family_id integer not null references families,
    run_id integer not null references runs,
    number integer not null,
    fitness real not null,
    mean_fitness real,
    created_at integer not null
  ) strict;
  create index generations_by_number on generations (number, fitness);
  create index generations_by_fitness on generations (fitness);
  create index generations_by_family on generations (family_id);
  create index generations_by_family_number on generations (family_id, number, fitness);
  create index generations_by_family_fitness on generations (family_id, fitness);
  create index generations_by_run on generations (run_id);
  create index generations_by_run_number on generations (run_id, number, fitness);
  create index generations_by_run_fitness on generations (run_id, fitness);

  -- A genome is text, or a UTF-16LE blob if it holds what SQLite's text cannot.
  create table genomes (
    generation_id integer primary key references generations on delete cascade,
    genome any not null
  ) strict;

  -- The fittest of a run's generations whose number >> shift is the bucket.
  create table peaks (
    run_id integer not null references runs,
    shift integer not null,
    bucket integer not null,
    number integer not null,
    fitness real not null,
    generation_id integer not null,
    primary key (run_id, shift, bucket)
  ) strict, without rowid;
  `,
  // With the number in each, a page of a span of generations is found without reading the table.
  `
  drop index generations_by_fitness;
  drop index generations_by_family;
  drop index generations_by_family_fitness;
  drop index generations_by_run_fitness;
  create index generations_by_fitness on generations (fitness, number);
  create index generations_by_family on generations (family_id, id, number);
  create index generations_by_family_fitness on generations (family_id, fitness, number);
  create index generations_by_run_fitness on generations (run_id, fitness, number);
  `,
  // When each character was last uploaded. It is a table of its own, so that no GLB is read or rewritten for a time.
  `
  create table uploads (
    hash text primary key references characters on delete cascade,
    uploaded_at integer not null
  ) strict;
  insert into uploads select hash, 1000 * strftime('%s') from characters;
  `,
];
