package dev.decant.compress;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Does the driver's work on many files several at a time, since each mostly waits for the file
 * system.
 */
final class Several {
  private static final int THREADS = 8;

  @FunctionalInterface
  interface Action {
    void run(int number) throws IOException;
  }

  private Several() {}

  /**
   * Runs the action on each number below {@code count}. After a failure no more start, and none is
   * left running.
   */
  static void atOnce(int count, Action action) throws IOException {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Exception> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              action.run(i);
            }
          } catch (IOException | RuntimeException e) {
            failure.compareAndSet(null, e);
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<CompletableFuture<Void>> running =
          Stream.generate(() -> CompletableFuture.runAsync(work, threads))
              .limit(Math.min(count, THREADS))
              .toList();
      running.forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
    if (failure.get() instanceof IOException e) {
      throw e;
    } else if (failure.get() instanceof RuntimeException e) {
      throw e;
    }
  }
}
