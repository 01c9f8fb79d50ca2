{
  const LANDMARK_KEY = "pettingzoo.landmarks.";
  const LANDMARK_COLOURS = [
    COLOURS.orange,
    COLOURS.green,
    COLOURS.grey,
    COLOURS.vermilion,
    COLOURS.sky,
    COLOURS.black,
  ];
  const makePlainDrawer = makeDrawer;

  /**
   * The state holds the agents' positions, and then the kind, x and y of each landmark.
   * @param {Trial} trial
   * @param {Frame} frame
   */
  const landmarksOf = (trial, frame) => {
    const numbers = frame.state.subarray(2 * trial.agents);
    return upTo(numbers.length / 3).map((index) => numbers.subarray(3 * index, 3 * index + 3));
  };

  /** @param {number} kind */
  const colourOf = (kind) => LANDMARK_COLOURS[kind % LANDMARK_COLOURS.length];

  makeDrawer = (trial) => {
    const plain = makePlainDrawer(trial);
    const kinds = Object.keys(trial.data.settings)
      .filter((key) => key.startsWith(LANDMARK_KEY))
      .map((key) => key.slice(LANDMARK_KEY.length));
    let unseenTick = 0;
    return {
      ...plain,
      ...(kinds.length > 0 && { key: "Each disc is an agent, and each square a landmark." }),
      // These grow with a live trial.
      get bounds() {
        for (; unseenTick <= trial.last; unseenTick++) {
          for (const landmark of landmarksOf(trial, trial.frame(unseenTick))) {
            trial.include(landmark.subarray(1));
          }
        }
        return plain.bounds;
      },
      get agentSize() {
        return plain.agentSize;
      },
      ground(scene) {
        plain.ground(scene);
        const { pen, camera, frame, radius } = scene;
        const side = 2.4 * radius;
        for (const [kind, x, y] of landmarksOf(trial, frame)) {
          const spot = camera.spot(x, y);
          pen.fillStyle = colourOf(kind);
          pen.fillRect(spot.x - side / 2, spot.y - side / 2, side, side);
        }
      },
      worldFacts(frame) {
        const landmarks = landmarksOf(trial, frame);
        return kinds.map((name, kind) => {
          const square = element("span", {}, "■ ");
          square.style.color = colourOf(kind);
          const count = landmarks.filter((landmark) => landmark[0] === kind).length;
          return [name, element("span", {}, square, formatNumber(count))];
        });
      },
    };
  };
}
