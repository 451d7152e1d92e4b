/** Where a thrown particle is, in closed form, so that any moment can be shown without stepping up to it. */
export type Triple = [x: number, y: number, z: number];

/** In metres a second squared. */
const GRAVITY = 9.8;
/** The share of its speed that a particle loses to the air, per second. */
const DRAG = 2.2;
const TERMINAL_VELOCITY: Triple = [0, -GRAVITY / DRAG, 0];
/** The share of its downward speed that a bounce gives back. */
const BOUNCE = 0.45;
/** How finely a bounce is looked for, in seconds. */
const SEARCH_STEP = 1 / 240;

export interface Motion {
  readonly position: Triple;
  readonly velocity: Triple;
}

/** The motion at the throw and after each bounce, with the particle's age then. */
export type Flight = readonly (Motion & { readonly age: number })[];

function coast({ position, velocity }: Motion, seconds: number): Motion {
  const kept = Math.exp(-DRAG * seconds);
  const excess = (axis: number): number => velocity[axis]! - TERMINAL_VELOCITY[axis]!;
  return {
    position: TERMINAL_VELOCITY.map(
      (end, i) => position[i]! + end * seconds + (excess(i) * (1 - kept)) / DRAG,
    ) as Triple,
    velocity: TERMINAL_VELOCITY.map((end, i) => end + excess(i) * kept) as Triple,
  };
}

/** Finds the bounces of a throw on the floor, which is at y = 0, over `life` seconds. */
export function planFlight(start: Motion, life: number): Flight {
  let arc = { ...start, age: 0 };
  const flight = [arc];
  for (let age = SEARCH_STEP; age < life; age += SEARCH_STEP) {
    const { position, velocity } = coast(arc, age - arc.age);
    if (position[1] >= 0 || velocity[1] >= 0) continue;
    arc = { age, position: [position[0], 0, position[2]], velocity: [velocity[0], -BOUNCE * velocity[1], velocity[2]] };
    flight.push(arc);
  }
  return flight;
}

export function motionAt(flight: Flight, age: number): Motion {
  const arc = flight.reduce((last, next) => (next.age <= age ? next : last));
  return coast(arc, age - arc.age);
}
