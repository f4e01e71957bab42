package dev.decant.bench.plan;

import java.util.Comparator;
import java.util.List;

/**
 * What the storage can do, in bytes a second. Writes count every replica, except in one stream,
 * whose replicas are written side by side.
 *
 * @param saturated whether the last doubling of streams gained little; if not, the true ceiling is
 *     higher
 * @param given whether the ceilings are the user's figure
 */
public record StorageRates(
    double readCeiling,
    double writeCeiling,
    double oneStreamRead,
    double oneStreamWrite,
    boolean saturated,
    boolean given) {
  private static final double LITTLE_GAIN = 1.25;

  static StorageRates of(Measurements measured) {
    if (!measured.hasStorage()) {
      throw measured.lacking(List.of("storage"));
    }
    List<Point> reads = byStreams(measured.of("storage", "read"));
    List<Point> writes = byStreams(measured.of("storage", "write"));
    double read = reads.get(0).rate();
    double write = writes.get(0).rate();
    // A job that wrote faster than the storage suite shows that the ceiling is no lower.
    double fastestWrite =
        Math.max(
            fastest(writes),
            measured.where(point -> point.subject().name().equals("decant-parts")).stream()
                .mapToDouble(point -> point.storedBytes() / point.seconds())
                .max()
                .orElse(0));
    return new StorageRates(
        fastest(reads),
        fastestWrite * measured.environment().replication(),
        read,
        write,
        fastest(writes) < LITTLE_GAIN * fastest(writes.subList(0, writes.size() - 1)),
        false);
  }

  /** With the user's figure in place of the measured ceilings. */
  StorageRates withBandwidth(double bandwidth) {
    return new StorageRates(
        bandwidth,
        bandwidth,
        Math.min(oneStreamRead, bandwidth),
        Math.min(oneStreamWrite, bandwidth),
        true,
        true);
  }

  /** Reads and writes share the same disks, so their times add up. */
  double seconds(double readBytes, double writtenBytes) {
    return readBytes / readCeiling + writtenBytes / writeCeiling;
  }

  private static List<Point> byStreams(List<Point> points) {
    return points.stream().sorted(Comparator.comparingInt(p -> p.output().files())).toList();
  }

  private static double fastest(List<Point> points) {
    return points.stream().mapToDouble(Point::rate).max().orElse(0);
  }
}
