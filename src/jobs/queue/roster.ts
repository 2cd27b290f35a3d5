// Who is at a Redis server. Every release reads these two keys, so their form must never change.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Redis } from 'ioredis';
import { BEAT_MS, KEY_LIFE_MS, PREFIX, queueKeys, type Release } from './protocol.ts';
import { together } from './redis.ts';

interface Member extends Release {
  id: string;
  /** Its machine and process. */
  name: string;
  /** Those that it offers. */
  threads: number;
}

type Side = 'commands' | 'workers';

/** How long after its last beat a member still counts. */
const PRESENCE_MS = 5 * BEAT_MS;

/** Signs one list and reads the other. The time is Redis's, so the machines' clocks need not agree. */
const ATTEND = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
redis.call('ZADD', KEYS[1], now + ${PRESENCE_MS}, ARGV[1])
redis.call('PEXPIRE', KEYS[1], ${PRESENCE_MS})
return redis.call('ZRANGEBYSCORE', KEYS[2], now, '+inf')`;

const keyOf = (side: Side): string => `${PREFIX}:${side}`;

/** One process's place on the roster, and its view of the other side. */
export class Roster {
  readonly me: Member;
  /** Those of the same release. */
  partners: Member[] = [];
  /** Those of any other. */
  strangers: Member[] = [];
  private readonly redis: Redis;
  private readonly side: Side;

  constructor(redis: Redis, side: Side, release: Release, threads = 0) {
    this.redis = redis;
    this.side = side;
    this.me = { ...release, id: randomUUID(), name: `${hostname()} (process ${process.pid})`, threads };
  }

  /** Call at every beat. It also renews the keys of the release's queue. */
  async attend(): Promise<void> {
    const { me, side } = this;
    const other = side === 'workers' ? 'commands' : 'workers';
    const results = await together(this.renewal().eval(ATTEND, 2, keyOf(side), keyOf(other), JSON.stringify(me)));
    const members = (results.at(-1) as string[]).map((text): Member => JSON.parse(text));
    const agrees = ({ version, build }: Member): boolean => version === me.version && build === me.build;
    this.partners = members.filter(agrees);
    this.strangers = members.filter((member) => !agrees(member));
  }

  async leave(): Promise<void> {
    await together(this.renewal().zrem(keyOf(this.side), JSON.stringify(this.me)));
  }

  private renewal(): ReturnType<Redis['pipeline']> {
    return this.redis.pipeline(queueKeys(this.me).map((key) => ['pexpire', key, KEY_LIFE_MS]));
  }
}
