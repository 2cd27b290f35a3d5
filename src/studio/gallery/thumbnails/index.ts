// Written by scripts/build-thumbnails.ts.
import picture0 from './bowling.webp';
import picture1 from './dam-break.webp';
import picture2 from './dice.webp';
import picture3 from './dice-set.webp';
import picture4 from './dog.webp';
import picture5 from './drop.webp';
import picture6 from './flag.webp';
import picture7 from './fountain.webp';
import picture8 from './galaxy-collision.webp';
import picture9 from './hair.webp';
import picture10 from './hard-sphere-gas.webp';
import picture11 from './inchworm.webp';
import picture12 from './learned-discs.webp';
import picture13 from './man.webp';
import picture14 from './melting-crystal.webp';
import picture15 from './plinko.webp';
import picture16 from './pool-break.webp';
import picture17 from './shaker.webp';
import picture18 from './snake.webp';
import picture19 from './solar-system.webp';
import picture20 from './sorted-balls.webp';
import picture21 from './spring-blob.webp';
import picture22 from './steps.webp';
import picture23 from './tablecloth.webp';
import picture24 from './three-pockets.webp';
import picture25 from './wave-tank.webp';

export const THUMBNAILS: ReadonlyMap<string, string> = new Map([
  ['bowling', picture0],
  ['dam-break', picture1],
  ['dice', picture2],
  ['dice-set', picture3],
  ['dog', picture4],
  ['drop', picture5],
  ['flag', picture6],
  ['fountain', picture7],
  ['galaxy-collision', picture8],
  ['hair', picture9],
  ['hard-sphere-gas', picture10],
  ['inchworm', picture11],
  ['learned-discs', picture12],
  ['man', picture13],
  ['melting-crystal', picture14],
  ['plinko', picture15],
  ['pool-break', picture16],
  ['shaker', picture17],
  ['snake', picture18],
  ['solar-system', picture19],
  ['sorted-balls', picture20],
  ['spring-blob', picture21],
  ['steps', picture22],
  ['tablecloth', picture23],
  ['three-pockets', picture24],
  ['wave-tank', picture25],
]);
