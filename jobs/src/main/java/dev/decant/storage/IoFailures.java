package dev.decant.storage;

import dev.decant.DecantException;
import dev.decant.FailureKind;
import dev.decant.Reasons;
import dev.decant.block.CorruptFileException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.security.auth.login.LoginException;
import javax.security.sasl.SaslException;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.security.AccessControlException;

/** The kinds of the failures that the JDK and Hadoop's file systems throw. */
public final class IoFailures {
  /** Hadoop and Hive pass these on as text only. */
  private static final Pattern NO_SERVER =
      Pattern.compile(
          "Could not connect to meta store|Client cannot authenticate via|GSS initiate failed"
              + "|End of File Exception between local host|java\\.net\\.(Connect|UnknownHost)Exception");

  private IoFailures() {}

  /** The kind that the failure or one of its causes shows, if any does. */
  public static Optional<FailureKind> kind(Throwable failure) {
    return Reasons.causes(failure).stream()
        .map(IoFailures::ownKind)
        .filter(kind -> kind != FailureKind.FAILED)
        .findFirst();
  }

  private static FailureKind ownKind(Throwable failure) {
    if (failure instanceof DecantException ours) {
      return ours.kind();
    }
    // Other messages may quote a query or a row.
    String message = failure instanceof IOException ? String.valueOf(failure.getMessage()) : "";
    if (failure instanceof InterruptedException || failure instanceof ClosedByInterruptException) {
      return FailureKind.INTERRUPTED;
    } else if (failure instanceof SocketException
        || failure instanceof SocketTimeoutException
        || failure instanceof UnknownHostException
        || failure instanceof SaslException
        || failure instanceof LoginException
        || isServerUnreachable(message)) {
      return FailureKind.CONNECTION;
    } else if (failure instanceof AccessDeniedException
        || failure instanceof AccessControlException
        || message.endsWith("(Permission denied)")) {
      return FailureKind.PERMISSION_DENIED;
    } else if (Reasons.isOutOfSpace(message)) {
      return FailureKind.NO_SPACE;
    } else if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      return FailureKind.NOT_FOUND;
    } else if (failure instanceof CorruptFileException
        || failure instanceof ChecksumException
        || failure instanceof EOFException) {
      return FailureKind.DAMAGED;
    }
    return FailureKind.FAILED;
  }

  /** Whether a message of Hadoop's or Hive's says that a server is away, or refuses the login. */
  public static boolean isServerUnreachable(String message) {
    return NO_SERVER.matcher(message).find();
  }
}
