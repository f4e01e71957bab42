package dev.decant.compress.partition;

import dev.decant.DecantException;
import dev.decant.FailureKind;
import dev.decant.Parallel;
import dev.decant.Progress;
import dev.decant.Reasons;
import dev.decant.spark.JobName;
import dev.decant.spark.SharedConfiguration;
import dev.decant.storage.Decompression;
import dev.decant.storage.IoFailures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run's use of Spark: several partitions at a time in the driver, their files in tasks. */
public final class SparkTasks {
  private static final Logger LOG = LoggerFactory.getLogger(SparkTasks.class);
  private static final int MOST_PARTITIONS_AT_ONCE = 16;
  private static final int TASKS_PER_CORE = 8;
  private static final int POLL_MILLIS = 200;

  /** A partition's progress is counted in so many shares. Its last are for checks and the swap. */
  private static final long PARTITION_SHARES = 100;

  private static final long TASK_SHARES = 80;

  private static final long SMALLEST_RANGE = 4L << 20;
  private static final long LARGEST_RANGE = 128L << 20;

  /** Few, since on HDFS each range costs a write pipeline, and several streams to read it back. */
  private static final int LEAST_RANGES_PER_CORE = 2;

  /** What an item costs beyond its bytes. */
  private static final long OPEN_COST_BYTES = 256 * 1024;

  /** Work on an executor. */
  @FunctionalInterface
  public interface Task<T, R> extends Serializable {
    R run(T item, Decompression codecs) throws IOException;
  }

  private final long started = System.nanoTime();
  private final JavaSparkContext context;
  private final Decompression codecs;
  private final SharedConfiguration shared;
  private final Progress progress;
  private final String verb;
  private final String subject;

  /** Whether the partitions, rather than the tasks of the only one, measure progress. */
  private volatile boolean severalPartitions;

  private volatile long allShares;
  private final AtomicLong sharesDone = new AtomicLong();

  /** How much of its partition this thread has reported. */
  private final ThreadLocal<Long> reported = ThreadLocal.withInitial(() -> 0L);

  /** {@code subject} is the table or the files, for the names of jobs in Spark's UI. */
  public SparkTasks(SparkSession spark, Progress progress, String verb, String subject) {
    this.subject = subject;
    this.progress = progress;
    this.verb = verb;
    context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Configuration conf = spark.sessionState().newHadoopConf();
    codecs = new Decompression(conf);
    shared = new SharedConfiguration(spark, conf);
  }

  public Configuration conf() {
    return codecs.conf();
  }

  public Decompression codecs() {
    return codecs;
  }

  public int cores() {
    return context.defaultParallelism();
  }

  public double seconds() {
    return (System.nanoTime() - started) / 1e9;
  }

  /** Runs the step on every item, whatever becomes of the others. */
  public <T, R> List<R> each(
      List<T> items,
      Parallel.Step<T, R, IOException> step,
      BiFunction<T, DecantException, R> onFailure) {
    severalPartitions = items.size() > 1;
    allShares = items.size() * PARTITION_SHARES;
    sharesDone.set(0);
    progress.update(verb, 0, items.size());
    return Parallel.map(
        items,
        Math.min(cores() + 1, MOST_PARTITIONS_AT_ONCE),
        item -> {
          try {
            return step.run(item);
          } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            LOG.warn("Failed on {}", item, e);
            return onFailure.apply(item, failure(e));
          } finally {
            advanceTo(PARTITION_SHARES);
            reported.remove();
          }
        });
  }

  /**
   * Runs the task on every item in one Spark job, and returns the results in order.
   *
   * @param bytes how much work an item is
   */
  @SuppressWarnings("try") // The name only has to be open.
  public <T, R> List<R> map(String step, List<T> items, ToLongFunction<T> bytes, Task<T, R> task)
      throws IOException {
    if (items.isEmpty()) {
      return List.of();
    }
    SharedConfiguration settings = shared;
    LongAccumulator done = context.sc().longAccumulator();
    List<List<T>> shares = shares(items, bytes, TASKS_PER_CORE * cores());
    JavaFutureAction<List<R>> job;
    try (JobName name =
        new JobName(context.sc(), "Decant: " + step.toLowerCase(Locale.ROOT) + " " + subject)) {
      job =
          context
              .parallelize(shares, shares.size())
              .flatMap(
                  share -> {
                    Decompression own = new Decompression(settings.get());
                    List<R> results = new ArrayList<>();
                    for (T item : share) {
                      results.add(task.run(item, own));
                      done.add(1);
                    }
                    return results.iterator();
                  })
              .collectAsync();
    }
    while (true) {
      try {
        return job.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillRunning) {
        if (severalPartitions) {
          advanceTo(TASK_SHARES * done.sum() / items.size());
        } else {
          progress.update(step, done.sum(), items.size());
        }
      } catch (ExecutionException e) {
        throw failure(e);
      } catch (InterruptedException e) {
        job.cancel(true);
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted");
      }
    }
  }

  private void advanceTo(long shares) {
    long more = Math.max(0, shares - reported.get());
    reported.set(reported.get() + more);
    progress.update(verb, sharesDone.addAndGet(more), allShares);
  }

  /** The size that gives each core as many ranges as the others. */
  public static long rangeSize(long totalBytes, int cores) {
    long each = totalBytes / cores;
    long share = each / Math.max(LEAST_RANGES_PER_CORE, each / LARGEST_RANGE + 1);
    // A multiple of the LZO and zstd block sizes, so that only a file's last block is short.
    return (share / SMALLEST_RANGE + 1) * SMALLEST_RANGE;
  }

  /** The work of reading a file of this length, in bytes. */
  public static long cost(long bytes) {
    return bytes + OPEN_COST_BYTES;
  }

  /** Cuts the items into about so many runs of equal cost. No item is cut. */
  public static <T> List<List<T>> shares(List<T> items, ToLongFunction<T> bytes, int count) {
    ToLongFunction<T> cost = item -> cost(bytes.applyAsLong(item));
    long each = items.stream().mapToLong(cost).sum() / count + 1;
    Map<Long, List<T>> shares = new TreeMap<>();
    long before = 0;
    for (T item : items) {
      long own = cost.applyAsLong(item);
      shares.computeIfAbsent((before + own / 2) / each, share -> new ArrayList<>()).add(item);
      before += own;
    }
    return new ArrayList<>(shares.values());
  }

  /** What went wrong, without the stack traces that Spark and HDFS put in their messages. */
  public static DecantException failure(Throwable failure) {
    List<Throwable> chain = Reasons.causes(failure);
    Throwable cause =
        chain.stream()
            .filter(DecantException.class::isInstance)
            .findFirst()
            .orElse(chain.get(chain.size() - 1));
    return new DecantException(
        IoFailures.kind(failure).orElse(FailureKind.FAILED), Reasons.of(cause), failure);
  }
}
