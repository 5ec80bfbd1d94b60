// What a program can learn of the machine: the time, and random bytes. Python gets both from these globals. While a
// program is marked they are imitated, so that it does the same on every run.

const EPOCH = Date.UTC(2027, 0, 1);
// Time also passes when the clock is read, or `time.sleep` would never end.
const MILLISECONDS_PER_READING = 0.01;

export const realTime = performance.now.bind(performance);

/** Imitate the clocks and the random bytes until the returned function is called. */
export function imitateSurroundings(seed: number, millisecondsWorked: () => number): () => void {
  const real = { date: Date.now, random: crypto.getRandomValues };
  let [readings, state] = [0, seed];
  performance.now = () => millisecondsWorked() + ++readings * MILLISECONDS_PER_READING;
  Date.now = () => EPOCH + Math.floor(performance.now());
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array!.buffer, array!.byteOffset, array!.byteLength);
    // These bytes only seed Python's own generators, so a linear congruential generator is enough.
    bytes.forEach((_, index) => bytes[index] = (state = Math.imul(state, 1664525) + 1013904223) >>> 24);
    return array;
  };
  return () => [performance.now, Date.now, crypto.getRandomValues] = [realTime, real.date, real.random];
}
