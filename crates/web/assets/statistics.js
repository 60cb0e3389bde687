// Statistics for the timings that a page measures.

/**
 * Returns the middle value. Of an even number of values, it returns the higher of the middle two.
 * @param {number[]} values
 */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}
