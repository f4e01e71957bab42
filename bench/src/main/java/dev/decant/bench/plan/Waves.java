package dev.decant.bench.plan;

/** How long tasks take on a number of cores, each core taking the next task when it is free. */
final class Waves {
  private Waves() {}

  /**
   * The time in units of one task's.
   *
   * @param tasks at least 1; a fraction is a last, shorter task
   * @param skew the slowest task's time over a usual one's
   */
  static Range of(double tasks, int cores, double skew) {
    double balanced = Math.max(1, tasks / cores);
    double whole = Math.floor(tasks);
    double waves = Math.floor(whole / cores) + (whole % cores > 0 ? 1 : tasks - whole);
    // Graham's bound: no core is idle until the last task to end has started.
    double worst = tasks <= cores ? skew : tasks / cores + (1 - 1.0 / cores) * skew;
    return new Range(balanced, waves, Math.max(waves, worst));
  }
}
