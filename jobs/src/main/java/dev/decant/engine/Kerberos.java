package dev.decant.engine;

import dev.decant.DecantException;
import dev.decant.FailureKind;
import dev.decant.Reasons;
import dev.decant.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Logs in to Kerberos, also for the commands that start no Spark. Hadoop finds a ticket itself. */
final class Kerberos {
  private static final String KEYTAB = "spark.kerberos.keytab";
  private static final String PRINCIPAL = "spark.kerberos.principal";

  /** What HDFS, and what the metastore, say to a client whose ticket is missing or too old. */
  private static final Pattern NO_TICKET =
      Pattern.compile(
          "Client cannot authenticate via|Failed to find any Kerberos tgt|Ticket expired|Can't get Master Kerberos");

  /** All that Thrift keeps of any Kerberos failure. */
  private static final String HANDSHAKE = "GSS initiate failed";

  private Kerberos() {}

  static void logIn(Map<String, String> settings, Configuration hadoop) throws IOException {
    if (SecurityUtil.getAuthenticationMethod(hadoop)
        != UserGroupInformation.AuthenticationMethod.KERBEROS) {
      return;
    }
    if (!UserGroupInformation.isSecurityEnabled()) {
      // Hadoop has read only its own files, and not --conf. Spark does so again as it starts.
      System.setProperty("spark.hadoop.hadoop.security.authentication", "kerberos");
      UserGroupInformation.setConfiguration(hadoop);
    }
    String keytab = settings.getOrDefault(KEYTAB, settings.get("spark.yarn.keytab"));
    String principal = settings.getOrDefault(PRINCIPAL, settings.get("spark.yarn.principal"));
    // In cluster mode, Spark has logged in with its own copy of the keytab.
    if (keytab == null || (ClusterMode.isOn() && UserGroupInformation.isLoginKeytabBased())) {
      return;
    }
    if (principal == null) {
      throw new UsageException(KEYTAB + " needs " + PRINCIPAL + " too.");
    }
    if (!Files.isReadable(Path.of(keytab))) {
      throw new DecantException(FailureKind.CONNECTION, "Cannot read the keytab " + keytab + ".");
    }
    try {
      UserGroupInformation.loginUserFromKeytab(principal, keytab);
    } catch (IOException e) {
      throw new DecantException(
          FailureKind.CONNECTION,
          "Cannot log in to Kerberos as %s with the keytab %s: %s\n`klist -k` shows a keytab's principals."
              .formatted(principal, keytab, Reasons.of(ExceptionUtils.getRootCause(e))),
          e);
    }
  }

  /** What to add to the message of a failure to authenticate. */
  static Optional<String> advice(Throwable failure) {
    String said = Reasons.causes(failure).toString();
    if (!NO_TICKET.matcher(said).find() && !said.contains(HANDSHAKE)) {
      return Optional.empty();
    }
    String remedy =
        "Run kinit, or give --conf %s=FILE --conf %s=NAME.".formatted(KEYTAB, PRINCIPAL);
    return Optional.of(
        NO_TICKET.matcher(said).find() || !hasTicket()
            ? "The cluster uses Kerberos, and there is no valid ticket. " + remedy
            : "Kerberos refused. Check hive.metastore.kerberos.principal, and with klist that the"
                + " ticket is still valid. If it is not: "
                + remedy);
  }

  private static boolean hasTicket() {
    return Failable.call(UserGroupInformation::getLoginUser).hasKerberosCredentials();
  }
}
