package dev.decant.bench.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The shape of a job's output. */
public enum Mode {
  /** A file for each task. */
  PARTS,
  /** The parts joined: for nothing on HDFS, and by a copy in one stream elsewhere. */
  SINGLE,
  /** The parts sent one after another, as by {@code --to -}. */
  STREAM,
  /** Each input file written again, by {@code compress}. Its pieces are joined as for SINGLE. */
  IN_PLACE;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
