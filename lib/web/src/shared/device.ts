/** What the browser says that this device and its network can afford. */

const ENOUGH_MEMORY_GB = 4;

interface Hints {
  connection?: { saveData?: boolean };
  deviceMemory?: number;
}

export function wantsToSaveData(): boolean {
  return (navigator as Hints).connection?.saveData === true;
}

/** For a second Python. Only Chromium tells the memory; elsewhere a touch screen counts as small. */
export function hasMemoryToSpare(): boolean {
  const { deviceMemory = ENOUGH_MEMORY_GB } = navigator as Hints;
  return deviceMemory >= ENOUGH_MEMORY_GB && matchMedia('not (pointer: coarse)').matches;
}
