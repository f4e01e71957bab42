package dev.decant.bench.plan;

import static java.util.Objects.requireNonNull;

import dev.decant.bench.results.Case;
import dev.decant.bench.results.CaseResult;
import dev.decant.bench.results.Fork;
import dev.decant.bench.results.Output;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.Sample;
import java.util.List;

/** A case that succeeded, in the terms of the model. */
record Point(CaseResult result, Results.Method method) {
  Case subject() {
    return result.subject();
  }

  Output output() {
    return requireNonNull(result.output());
  }

  List<Fork> forks() {
    return result.forks();
  }

  int cores() {
    return result.cores();
  }

  boolean hasAllCores() {
    return !subject().params().containsKey(Case.CORES);
  }

  String codec() {
    return subject().params().getOrDefault("codec", "none");
  }

  double textBytes() {
    return (double) output().textBytes();
  }

  double storedBytes() {
    return (double) output().bytes();
  }

  double seconds() {
    return result.times().geometricMean();
  }

  /** Bytes of text a second. */
  double rate() {
    return textBytes() / seconds();
  }

  double tasks() {
    return result.mean(Sample::tasks);
  }

  /** The text that each working core had. */
  double bytesACore() {
    return textBytes() / Math.max(1, Math.min(cores(), tasks()));
  }
}
