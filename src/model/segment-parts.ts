/** A file that is cut into several segments gives NAME, NAME.part2 and so on. They stand for Pinot's one, NAME. */
export function partName(name: string, index: number): string {
  return index === 0 ? name : `${name}.part${index + 1}`;
}

export function wholeName(segmentName: string): string {
  return segmentName.replace(/\.part\d+$/, '');
}
