package dev.decant;

/**
 * Where Decant stops, so that input that has run away gets a message and not a dead JVM. Each is
 * well above what real tables hold. docs/reliability.md lists them.
 */
public final class Limits {
  /** The columns of a result or a file, with the fields of their structs. */
  public static final int COLUMNS = 20_000;

  /** How many arrays, maps and structs may lie one inside another. */
  public static final int DEPTH = 100;

  /** One string or binary value. */
  public static final int VALUE_BYTES = 128 << 20;

  /** One row, as it is written. */
  public static final int ROW_BYTES = 256 << 20;

  /** The files that one task writes, one after another: at least one for each partition. */
  public static final int FILES_A_TASK = 50_000;

  /** The files that one run writes. The driver keeps a description of each. */
  public static final int FILES = 500_000;

  private Limits() {}
}
