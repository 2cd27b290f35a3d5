import { batch, computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals';
import { isInterrupt } from '../../core/errors.ts';
import type { Tool } from '../../core/hand.ts';
import { clamp } from '../../core/numbers.ts';
import { DEFAULT_FPS, watchableFps } from '../../viewer/stated.ts';
import type { SceneDocument } from '../document.ts';
import { type Playback, playsUnasked, SPEEDS, speed, speedKey } from '../ui/playback.ts';
import { blame } from '../ui/workbench.tsx';
import { type Brief, type Cast, Casting } from './casting.ts';
import { type Choices, choicesOf } from './choices.ts';
import { type Device, deviceFor } from './device.ts';
import { differenceOf } from './difference.ts';
import { Gesture } from './gesture.ts';
import { type Entry, History } from './history.ts';
import { type Rival, rivalsOf } from './rivals.ts';
import type { Moment, Overlay } from './types.ts';
import { type Spot, Viewpoint } from './viewpoint.ts';

/** A run that is behind the clock catches up by no more than this. */
const MOST_DEBT_MS = 50;
/** Steps that are asked for faster than they are taken add up, to this many frames. */
const MOST_OWED = 10;
/** A slider's edits come faster than a run can start. */
const EDIT_WAIT_MS = 120;

/** A run that has started. */
export interface Show extends Cast {
  history: History;
  rival?: Rival;
  /** The frame that is being simulated. */
  coming?: Promise<void>;
  /** It has been stopped or has failed, and its history is all that there will be. */
  isOver?: boolean;
}

const sleep = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

function entryOf(moments: Moment[], { facts }: Cast): Entry {
  const [exact, learned] = moments.map(({ readings }) => readings);
  return { frame: moments[0].frame, moments, difference: exact && learned && differenceOf(exact, learned, facts.cell) };
}

/** Keeps a scene's live runs in step with each other, with the clock and with the document. */
export class Session implements Playback {
  readonly choices: Choices;
  readonly show = signal<Show | undefined>(undefined);
  /** The frame on show. */
  readonly entry = signal<Entry | undefined>(undefined);
  /** What is being waited for before frame 0. */
  readonly waiting = signal<string | undefined>(undefined);
  readonly playing = signal(playsUnasked());
  readonly time = signal(0);
  readonly start = signal(0);
  readonly duration = signal(0);
  readonly viewpoint = new Viewpoint(() => this.requestDraw());
  readonly gesture = new Gesture(this.viewpoint);
  readonly rivals: ReadonlySignal<Rival[]>;
  readonly rival: ReadonlySignal<Rival | undefined>;
  readonly overlay: ReadonlySignal<Overlay | undefined>;
  /** Nothing, while it is not known whether there is a GPU. */
  readonly device: ReadonlySignal<Device | undefined>;
  private readonly hasPaddle: ReadonlySignal<boolean>;
  private readonly doc: SceneDocument;
  private readonly casting = new Casting();
  private readonly restarts = signal(0);
  private failure?: unknown;
  /** Counts the calls that end a stretch of playing. */
  private turn = 0;
  /** Where the last step leads, which may not have been simulated yet. */
  private stepping?: { turn: number; frame: number };
  private request?: number;

  constructor(doc: SceneDocument) {
    this.doc = doc;
    this.choices = choicesOf(doc);
    const { isComparing, rival, overlay } = this.choices;
    this.device = computed(() => doc.draft.value && deviceFor(doc.draft.value, this.choices));
    // On the CPU the ball comes with the first push, so that until then a run is exactly the baked one.
    let hasPushed = false;
    this.hasPaddle = computed(() => {
      hasPushed ||= this.choices.tool.value === 'push';
      return doc.draft.value?.scene.kind === 'liquid' && (hasPushed || this.device.value === 'gpu');
    });
    this.rivals = computed(() => (doc.draft.value ? rivalsOf(doc.draft.value) : []));
    this.rival = computed(() => {
      const rivals = isComparing.value ? this.rivals.value : [];
      return rivals.find(({ title }) => title === rival.value) ?? rivals[0];
    });
    this.overlay = computed(() => {
      const [quantity, show, entry] = [overlay.value, this.show.value, this.entry.value];
      if (!quantity || !show?.facts.legends[quantity] || !entry) return undefined;
      return { quantity, top: show.history.topAt(entry.frame, quantity) };
    });
  }

  get fps(): number {
    return this.show.peek()?.facts.fps ?? DEFAULT_FPS;
  }

  /** Runs the scene, again whenever it or a choice changes. Gives the function that ends that. */
  open(): () => void {
    const stopRunning = effect(() => {
      const [draft, quality, rival] = [this.doc.draft.value, this.choices.quality.value, this.rival.value];
      const [device, hasPaddle] = [this.device.value, this.hasPaddle.value];
      void this.restarts.value;
      const wait = this.show.peek() ? EDIT_WAIT_MS : 0;
      untracked(() => this.stop());
      if (!draft || quality === 'baked') {
        this.show.peek()?.history.dispose();
        this.show.value = this.entry.value = undefined;
        return;
      }
      this.waiting.value = 'Setting up';
      if (!device) return;
      const timer = setTimeout(
        () => this.begin({ draft, isLight: quality === 'draft', device, hasPaddle, rival }),
        wait,
      );
      return () => clearTimeout(timer);
    });
    const stopDrawing = effect(() => {
      void [this.entry.value, this.overlay.value];
      this.requestDraw();
    });
    return () => {
      stopRunning();
      stopDrawing();
      this.show.peek()?.history.dispose();
      this.stop();
    };
  }

  restart(): void {
    this.restarts.value++;
  }

  play(): void {
    this.playing.value = true;
    void this.keepPlaying(++this.turn);
  }

  pause(): void {
    this.playing.value = false;
    this.turn++;
  }

  seek(seconds: number): void {
    this.goTo(Math.round(seconds * this.fps));
    if (this.playing.peek()) this.play();
    else this.pause();
  }

  step(frames: number): void {
    const [show, entry] = [this.show.peek(), this.entry.peek()];
    const from = this.stepping?.turn === this.turn ? this.stepping.frame : entry?.frame;
    this.pause();
    if (!show || from === undefined) return;
    const { oldest, newest } = show.history;
    this.stepping = { turn: this.turn, frame: clamp(from + frames, oldest.frame, newest.frame + MOST_OWED) };
    void this.reach(show, this.stepping.frame, this.turn);
  }

  /** A hand acts on the newest frame, and sets it going. Gives whether it has caught anything. */
  press(tool: Tool, spot: Spot, reach: number): boolean {
    const show = this.show.peek();
    if (!show || show.isOver || !show.facts.tools.includes(tool)) return false;
    const { frame, moments } = show.history.newest;
    if (!this.gesture.press(tool, spot, { size: this.choices.brush.peek(), reach }, show.facts, moments[0]))
      return false;
    this.goTo(frame);
    this.play();
    return true;
  }

  requestDraw(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      const [show, entry] = [this.show.peek(), this.entry.peek()];
      // While another run is being set up, the last picture stays.
      if (!show || !entry || this.waiting.peek()) return;
      for (const [at, simulation] of show.simulations.entries())
        simulation.draw(entry.moments[at], this.viewpoint, this.overlay.peek());
    });
  }

  private async begin(brief: Brief): Promise<void> {
    try {
      const cast = await this.casting.start(brief, (waiting) => {
        this.waiting.value = waiting;
      });
      const history = new History(entryOf(cast.moments, cast));
      this.viewpoint.begin(cast.facts, cast.moments[0].bounds);
      const { tool } = this.choices;
      batch(() => {
        if (!cast.facts.tools.includes(tool.peek() as Tool)) tool.value = 'orbit';
        this.show.peek()?.history.dispose();
        this.show.value = { ...cast, history, rival: brief.rival };
        this.waiting.value = undefined;
        this.goTo(0);
      });
      if (this.playing.peek()) this.play();
    } catch (error) {
      if (isInterrupt(error)) return;
      this.fail(error);
      this.waiting.value = this.show.value = this.entry.value = undefined;
    }
  }

  private stop(): void {
    const show = this.show.peek();
    if (show) show.isOver = true;
    this.turn++;
    this.casting.stop();
    this.gesture.cancel();
    if (this.failure === this.doc.problem.peek()) this.doc.problem.value = undefined;
  }

  private fail(error: unknown): void {
    this.stop();
    blame(this.doc)(error);
    this.failure = this.doc.problem.peek();
  }

  private async keepPlaying(turn: number): Promise<void> {
    const show = this.show.peek();
    const pace = watchableFps(this.fps);
    for (let due = performance.now(); show && turn === this.turn && !this.waiting.peek(); ) {
      const next = (this.entry.peek()?.frame ?? 0) + 1;
      const isNew = next > show.history.newest.frame;
      if (isNew && show.isOver) return this.pause();
      await this.reach(show, next, turn);
      const interval = isNew && speedKey.peek() === SPEEDS.length ? 0 : 1000 / (pace * speed.peek());
      due = Math.max(due + interval, performance.now() - MOST_DEBT_MS);
      if (due > performance.now()) await sleep(due - performance.now());
      // A hidden page gets no animation frames, and so waits here.
      if (document.hidden) await new Promise(requestAnimationFrame);
    }
  }

  /** Simulates as far as a frame, and shows the way there, until something else is asked for. */
  private async reach(show: Show, frame: number, turn: number): Promise<void> {
    while (show.history.newest.frame < frame && !show.isOver) {
      show.coming ??= this.simulate(show).finally(() => {
        show.coming = undefined;
      });
      await show.coming;
      if (turn !== this.turn) return;
      this.goTo(frame);
    }
    this.goTo(frame);
  }

  private async simulate(show: Show): Promise<void> {
    try {
      const hand = this.gesture.take();
      const moments = await Promise.all(show.simulations.map((simulation) => simulation.advance(hand)));
      show.history.add(entryOf(moments, show));
      // A view that moved under a hand would move the hand.
      if (!hand) this.viewpoint.follow(moments[0].bounds);
    } catch (error) {
      if (show.isOver) return;
      this.fail(error);
      this.pause();
    }
  }

  private goTo(frame: number): void {
    const history = this.show.peek()?.history;
    if (!history) return;
    const entry = history.at(frame);
    batch(() => {
      this.entry.value = entry;
      this.time.value = entry.frame / this.fps;
      this.start.value = history.oldest.frame / this.fps;
      this.duration.value = history.newest.frame / this.fps;
    });
  }
}
