package dev.decant.command;

import dev.decant.DecantException;
import dev.decant.FailureKind;
import dev.decant.Reasons;
import dev.decant.decode.BadValue;
import dev.decant.encode.ValueException;
import dev.decant.storage.IoFailures;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;

/** Finds the kind of any failure, also of one that Spark, Hive or a database's driver threw. */
final class FailureKinds {
  /** How Spark's messages start. Its method for that name differs between versions. */
  private static final Pattern MISSING =
      Pattern.compile("\\[(TABLE_OR_VIEW|SCHEMA|PARTITIONS|PATH)_NOT_FOUND\\b");

  private static final Pattern EXISTING =
      Pattern.compile("\\[(TABLE_OR_VIEW|VIEW|SCHEMA|PARTITIONS|PATH|LOCATION)_ALREADY_EXISTS?\\b");

  private FailureKinds() {}

  /** Spark reports a metastore that is away as an error in the query, so the causes come first. */
  static FailureKind of(Throwable failure) {
    List<Throwable> chain = Reasons.causes(failure);
    return first(
            chain,
            cause -> cause instanceof DecantException ours ? ours.kind() : FailureKind.FAILED)
        .or(() -> first(chain, FailureKinds::ofServer))
        .or(() -> IoFailures.kind(failure))
        .or(() -> first(chain, FailureKinds::ofQuery))
        .orElse(FailureKind.FAILED);
  }

  private static Optional<FailureKind> first(
      List<Throwable> chain, Function<Throwable, FailureKind> kind) {
    return chain.stream().map(kind).filter(found -> found != FailureKind.FAILED).findFirst();
  }

  private static FailureKind ofServer(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    if (message.contains(Failures.DERBY_IN_USE)) {
      return FailureKind.BUSY;
    } else if (isA(cause, "TTransportException")
        || (isA(cause, "MetaException") && IoFailures.isServerUnreachable(message))
        || (cause instanceof SQLException sql && isInClass(sql.getSQLState(), "08|28"))) {
      return FailureKind.CONNECTION;
    }
    return FailureKind.FAILED;
  }

  private static FailureKind ofQuery(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof BadValue || cause instanceof ValueException) {
      return FailureKind.BAD_DATA;
    } else if (isA(cause, "NoSuchObjectException") || MISSING.matcher(message).lookingAt()) {
      return FailureKind.NOT_FOUND;
    } else if (EXISTING.matcher(message).lookingAt()) {
      return FailureKind.TARGET_EXISTS;
    } else if (cause instanceof AnalysisException && isA(cause.getCause(), "HiveException")) {
      // Spark passes on any failure of the metastore in this way.
      return message.contains("Unable to instantiate")
          ? FailureKind.CONNECTION
          : FailureKind.FAILED;
    } else if (cause instanceof AnalysisException) {
      return FailureKind.QUERY;
    }
    // In the SQL standard, these are the errors of data, of cardinality and of constraints.
    return cause instanceof SparkThrowable spark && isInClass(spark.getSqlState(), "21|22|23")
        ? FailureKind.BAD_DATA
        : FailureKind.FAILED;
  }

  private static boolean isInClass(@Nullable String sqlState, String classes) {
    return sqlState != null && sqlState.matches("(" + classes + ")...");
  }

  /** By name, since Spark may load Hive's classes apart from its own, or lack them. */
  private static boolean isA(@Nullable Throwable failure, String simpleName) {
    return failure != null && failure.getClass().getSimpleName().equals(simpleName);
  }
}
