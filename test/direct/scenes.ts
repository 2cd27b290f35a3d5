/** One cut shot. Unvaried, ball 1 passes wide of pocket 0. */
export const CUT_SHOT = {
  version: 1,
  kind: 'table',
  duration: 40,
  fps: 2,
  balls: [
    { position: [-8, 0], velocity: [2, 0] },
    { position: [-4, 0.4], velocity: [0, 0] },
  ],
  vary: { normalDegrees: 3 },
  goals: [{ ball: 1, pocket: 0 }, { maxCollisions: 1 }],
};

/** With rebounds allowed, every pocket can be reached in many ways. */
export const FREE_SHOT = { ...CUT_SHOT, duration: 100, goals: [{ ball: 1, pocket: 0 }, { maxCollisions: 12 }] };

export const HOPELESS_SHOT = { ...CUT_SHOT, goals: [{ ball: 1, pocket: 2 }, { maxCollisions: 1 }] };
