/** The range of drift that a standard allows, in milliseconds. Negative drift is sound before picture. */
export interface Band {
  readonly name: string;
  readonly fromMs: number;
  readonly toMs: number;
}

/** EBU R37's limits for a whole broadcast chain. */
export const EBU_R37: Band = { name: 'EBU R37', fromMs: -40, toMs: 60 };
/** ITU-R BT.1359's limits. Viewers notice drift outside the first band, and reject drift outside the second. */
export const BT_1359_UNNOTICED: Band = { name: 'ITU-R BT.1359, unnoticed', fromMs: -45, toMs: 125 };
export const BT_1359_ACCEPTED: Band = { name: 'ITU-R BT.1359, acceptable', fromMs: -90, toMs: 185 };

export function isWithin({ fromMs, toMs }: Band, driftMs: number): boolean {
  return driftMs >= fromMs && driftMs <= toMs;
}

export type Grade = 'good' | 'notice' | 'bad';

export function gradeOf(driftMs: number): Grade {
  if (isWithin(EBU_R37, driftMs)) return 'good';
  return isWithin(BT_1359_ACCEPTED, driftMs) ? 'notice' : 'bad';
}

/** Colours for a dark background. */
export const GRADE_COLOURS: Readonly<Record<Grade, string>> = { good: '#6ee7a0', notice: '#ffd166', bad: '#ff7b72' };
