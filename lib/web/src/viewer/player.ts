/** Which step is shown, and moving through the steps in time. */

const SPEEDS = [1, 2, 4, 0.5];
const STEP_MS = 1600;
const STEPS_BEFORE_REPEAT = 2.5;

export class Player {
  at = 0;
  speed = 1;
  /** Whether to start again after the last step. */
  repeats = false;
  private length = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onChange: () => void) {}

  get playing(): boolean {
    return this.timer !== undefined;
  }

  get atEnd(): boolean {
    return this.at >= this.length - 1;
  }

  /** Someone who is at the last step follows a growing run; anyone else stays where they are. */
  resize(length: number, isNewRun: boolean): void {
    if (isNewRun) this.halt();
    const follows = isNewRun || (this.atEnd && !this.playing);
    this.length = length;
    this.at = follows ? length - 1 : Math.min(this.at, length - 1);
  }

  go(to: number): void {
    this.halt();
    this.at = Math.max(0, Math.min(this.length - 1, to));
    this.onChange();
  }

  play(): void {
    if (this.atEnd) this.at = 0;
    this.schedule();
    this.onChange();
  }

  pause(): void {
    this.go(this.at);
  }

  nextSpeed(): void {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    if (this.playing) this.schedule();
    this.onChange();
  }

  private halt(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private schedule(): void {
    this.halt();
    if (this.atEnd && !this.repeats) return;
    const wait = (STEP_MS / this.speed) * (this.atEnd ? STEPS_BEFORE_REPEAT : 1);
    this.timer = setTimeout(() => {
      this.at = this.atEnd ? 0 : this.at + 1;
      this.schedule();
      this.onChange();
    }, wait);
  }
}
