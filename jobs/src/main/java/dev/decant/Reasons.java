package dev.decant;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The failures of the JVM and of file systems, in words that tell a user what to do. */
public final class Reasons {
  /** Errors from executors and from HDFS carry a stack trace in their message. */
  private static final Pattern TRACE = Pattern.compile("(?s)\\n\\s+at .*");

  private static final Pattern FULL =
      Pattern.compile(
          "The (DiskSpace|NameSpace) quota|Quota by storage type|Disk quota exceeded|No space left");

  private Reasons() {}

  /** What this failure itself says, whatever caused it. */
  public static String of(Throwable failure) {
    String message =
        withoutTrace(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Give the JVM more, as with DECANT_JAVA_OPTS=-Xmx8g, or with"
          + " spark-submit's --driver-memory and --executor-memory.";
    } else if (failure instanceof StackOverflowError) {
      return "The query or its data is nested too deeply. Flatten it: for a long chain of OR, use IN."
          + " Or give the JVM a larger stack, as with DECANT_JAVA_OPTS=-Xss64m.";
    } else if (failure instanceof NoSuchFileException) {
      return "There is no file " + message + ".";
    } else if (failure instanceof AccessDeniedException) {
      return "Permission denied: " + message;
    } else if (failure instanceof FileAlreadyExistsException) {
      return "A file is in the way: " + message;
    } else if (isOutOfSpace(message)) {
      return message
          + "\nMake room or raise the quota: old and new files must fit side by side until the new are whole.";
    }
    return message;
  }

  /**
   * The failure and then its causes. Commons Lang's list ends at a cause that equals an earlier
   * one, as the metastore's exceptions do when one wraps another with the same message.
   */
  public static List<Throwable> causes(Throwable failure) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return Stream.iterate(failure, next -> next != null && seen.add(next), Throwable::getCause)
        .toList();
  }

  /** Whether a file system's message says that a disk is full, or a quota used up. */
  public static boolean isOutOfSpace(String message) {
    return FULL.matcher(message).find();
  }

  public static String withoutTrace(String message) {
    return TRACE.matcher(message).replaceFirst("").strip();
  }
}
