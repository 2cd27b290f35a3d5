// The REST API, from a browser or from Node. Every failure is a RecordsError, except that an abort stays an abort.
import { RecordsError, type Refusal } from './errors.ts';
import type * as Records from './types.ts';

/** The name of the meta tag that a studio adds to the page that it serves. A file host adds none. */
export const SERVED_MARK = 'gambol-records';

export interface CallOptions {
  signal?: AbortSignal;
}

interface Call extends CallOptions {
  query?: object;
  body?: object;
}

function queryString(query: object): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '';
}

function encode(body: object | undefined): { type?: string; body?: BodyInit } {
  if (body instanceof Uint8Array) return { type: 'model/gltf-binary', body: body as Uint8Array<ArrayBuffer> };
  return body ? { type: 'application/json', body: JSON.stringify(body) } : {};
}

/**
 * `address` is a studio's link, with its `?token=` if it has one. In the studio's own pages it is `location.href`.
 * In a query, an empty list of ids is no filter.
 *
 * @example
 * const { items } = await recordsClient('http://127.0.0.1:4747').families.list({ sort: 'bestFitness', order: 'desc' });
 */
export function recordsClient(address: string | URL) {
  const link = new URL(address);
  const token = link.searchParams.get('token');
  const folder = link.pathname.replace(/\/(api\/v1|[^/]*\.html)?\/?$/, '');
  /** The studio's address, without the token. */
  const home = `${link.origin}${folder}/`;
  const stranger = (status: number) =>
    new RecordsError('unreachable', `${home} answered ${status}, and not as a studio does. Check the address.`);

  async function send(method: string, path: string, { query = {}, body: data, signal }: Call = {}) {
    const { type, body } = encode(data);
    const headers = { ...(type && { 'content-type': type }), ...(token && { authorization: `Bearer ${token}` }) };
    try {
      const response = await fetch(`${home}api/v1/${path}${queryString(query)}`, { method, headers, body, signal });
      return { response, bytes: new Uint8Array(await response.arrayBuffer()) };
    } catch (error) {
      if (signal?.aborted) throw error;
      throw new RecordsError('unreachable', `${home} could not be reached. Is "gambol studio" running there?`);
    }
  }

  function parse<Reply>({ response, bytes }: Awaited<ReturnType<typeof send>>): Reply {
    if (response.status === 204) return undefined as Reply;
    let reply: { error?: { code?: Refusal; message?: string } } | null;
    try {
      reply = JSON.parse(new TextDecoder().decode(bytes));
    } catch {
      throw stranger(response.status);
    }
    if (response.ok && reply) return reply as Reply;
    const { code, message } = reply?.error ?? {};
    throw code && typeof message === 'string' ? new RecordsError(code, message) : stranger(response.status);
  }

  const call = async <Reply>(method: string, path: string, options?: Call): Promise<Reply> =>
    parse(await send(method, path, options));

  const collection = <Item, Query extends object, New extends object, Changes extends object, Whole = Item>(
    path: string,
  ) => ({
    list: (query?: Query, options?: CallOptions) => call<Records.Page<Item>>('GET', path, { query, ...options }),
    get: (id: number, options?: CallOptions) => call<Whole>('GET', `${path}/${id}`, options),
    create: (body: New, options?: CallOptions) => call<Whole>('POST', path, { body, ...options }),
    update: (id: number, body: Changes, options?: CallOptions) =>
      call<Whole>('PATCH', `${path}/${id}`, { body, ...options }),
    /** Refused while anything refers to it, unless `cascade` deletes that too. */
    delete: (id: number, { cascade, signal }: CallOptions & { cascade?: boolean } = {}) =>
      call<void>('DELETE', `${path}/${id}`, { query: { cascade }, signal }),
  });

  /** Refused as `foreign-genome` if the genome is another client's. */
  async function creature(id: number, options?: CallOptions): Promise<Records.StoredCreature> {
    const scene = await call<Records.StoredCreature['scene']>('GET', `generations/${id}/scene.json`, options);
    const file = await send('GET', `generations/${id}/${encodeURIComponent(scene.character)}`, options);
    return { scene, files: { [scene.character]: file.response.ok ? file.bytes : parse(file) } };
  }

  type Named = Records.Named;
  type NewNamed = Records.NewNamed;
  return {
    home,
    /** Fails where there is no server, as in the static build. */
    about: (options?: CallOptions) => call<Records.About>('GET', 'about', options),
    species: collection<Named, Records.NamedQuery, NewNamed, NewNamed>('species'),
    actions: collection<Named, Records.NamedQuery, NewNamed, NewNamed>('actions'),
    families: collection<Records.Family, Records.FamilyQuery, Records.NewFamily, Partial<Records.NewFamily>>(
      'families',
    ),
    runs: {
      ...collection<Records.Run, Records.RunQuery, Records.NewRun, Records.RunChanges>('runs'),
      /** Adds those whose numbers the run does not have yet. */
      append: (id: number, generations: Records.Entry[], options?: CallOptions) =>
        call<{ added: number }>('POST', `runs/${id}/generations`, { body: { generations }, ...options }),
    },
    generations: {
      ...collection<
        Records.Generation,
        Records.GenerationQuery,
        Records.NewGeneration,
        Partial<Records.Entry>,
        Records.WholeGeneration
      >('generations'),
      creature,
    },
    characters: {
      add: (glb: Uint8Array, options?: CallOptions) =>
        call<Records.StoredCharacter>('POST', 'characters', { body: glb, ...options }),
    },
    /** Fitness by generation: a series for each run. */
    curves: (query?: Records.CurveQuery, options?: CallOptions) =>
      call<Records.Curves>('GET', 'curves', { query, ...options }),
  };
}

export type RecordsClient = ReturnType<typeof recordsClient>;
