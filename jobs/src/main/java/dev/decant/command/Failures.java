package dev.decant.command;

import dev.decant.DecantException;
import dev.decant.Reasons;
import dev.decant.UsageException;
import dev.decant.metastore.TableFormats;
import dev.decant.source.script.FailedLine;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Turns a failure into the few lines that help, and an exit status. */
public final class Failures {
  static final String DERBY_IN_USE = "Another instance of Derby";

  private static final Pattern DAMAGED_DERBY =
      Pattern.compile("The database directory '(.*)' exists.*'service.properties'");

  private Failures() {}

  /** Reports the failure, and returns the exit status. */
  static int report(Throwable failure, Optional<String> advice, Ending ending, boolean verbose) {
    String message = message(failure) + advice.map(more -> "\n" + more).orElse("");
    String trace = verbose ? ExceptionUtils.getStackTrace(failure) : "";
    // Whoever read standard output has stopped, as head does; that needs no message.
    String told = "Broken pipe".equals(failure.getMessage()) ? "" : "decant: " + message + "\n";
    ending.fail(new Failure(FailureKinds.of(failure), message), trace + told);
    return failure instanceof UsageException ? ExitStatus.WRONG_USAGE : ExitStatus.FAILED;
  }

  /** What to tell the user. */
  public static String message(Throwable failure) {
    String reason = reason(failure);
    return FailedLine.of(failure).map(line -> line.around(reason)).orElse(reason);
  }

  private static String reason(Throwable failure) {
    List<Throwable> chain = Reasons.causes(failure);
    if (ShutdownHookManager.get().isShutdownInProgress()) {
      return "Interrupted.";
    }
    for (Throwable cause : chain) {
      if (cause instanceof DecantException ours) {
        return ours.getMessage();
      }
      if (String.valueOf(cause.getMessage()).contains(DERBY_IN_USE)) {
        return "Cannot open the embedded metastore: another process has it open. Wait for that to"
            + " end, or use another --warehouse.";
      }
      Matcher damaged = DAMAGED_DERBY.matcher(String.valueOf(cause.getMessage()));
      if (damaged.find()) {
        // Derby's own message suggests deleting the folder.
        return ("Cannot open the embedded metastore %s: it has lost its service.properties, and may"
                + " hold tables. Restore it from a copy, or use another --warehouse.")
            .formatted(damaged.group(1));
      }
      if (cause instanceof LinkageError
          && String.valueOf(cause.getMessage()).contains("hive/llap/")) {
        return "A Hive function needs hive-llap-common-2.3.10.jar, which this Spark lacks. Copy it from"
            + " Decant's jars to Spark's, or name it in spark.driver.extraClassPath and"
            + " spark.executor.extraClassPath.";
      }
      Optional<String> missingReader = TableFormats.explain(cause);
      if (missingReader.isPresent()) {
        return missingReader.get();
      }
      if (cause instanceof VirtualMachineError) {
        return Reasons.of(cause);
      }
    }
    // Spark's own error says what it was doing, such as which file; the root says what went wrong.
    String root = text(chain.get(chain.size() - 1));
    return chain.stream()
        .filter(cause -> cause instanceof SparkThrowable)
        .map(Failures::text)
        .filter(
            message -> !message.startsWith("Job aborted") && !message.startsWith("Exception thr"))
        .findFirst()
        .map(context -> context.contains(root) ? context : context + "\n" + root)
        .orElse(root);
  }

  private static String text(Throwable failure) {
    if (failure instanceof AnalysisException analysis && FailedLine.of(failure).isPresent()) {
      // Spark's other messages count lines from the start of the statement.
      return Reasons.withoutTrace(analysis.message());
    }
    // The full message ends with the query's plan.
    return failure instanceof AnalysisException analysis && !Reasons.of(failure).contains("== SQL")
        ? Reasons.withoutTrace(analysis.getSimpleMessage())
        : Reasons.of(failure);
  }
}
