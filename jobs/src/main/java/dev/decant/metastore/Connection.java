package dev.decant.metastore;

import dev.decant.DecantException;
import dev.decant.Reasons;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.spark.sql.SparkSession;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Hive's own metastore client, since Spark's drops a partition's buckets, sorting and columns when
 * it alters one. The client lives on one thread: an embedded metastore keeps its state per thread.
 */
final class Connection implements AutoCloseable {
  @FunctionalInterface
  interface Call<T> {
    T on(IMetaStoreClient client) throws TException;
  }

  private final HiveConf conf;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread daemon = new Thread(task, "decant-metastore");
            daemon.setDaemon(true);
            return daemon;
          });
  private @Nullable IMetaStoreClient client;

  /** To the metastore of this session, which need not have used it yet. */
  static Connection of(SparkSession spark) {
    Configuration hadoop = spark.sessionState().newHadoopConf();
    if (!TableSearch.hasServer(hadoop)) {
      // Hive's client refuses an embedded metastore that Spark's has not set up in this JVM.
      spark.sharedState().externalCatalog().databaseExists("default");
    }
    return new Connection(hadoop);
  }

  /** To a server, or to an embedded metastore that Spark has opened. */
  Connection(Configuration hadoop) {
    conf = hiveConf(hadoop);
    String version = hadoop.get("spark.sql.hive.metastore.version", "2.3");
    if (!TableSearch.hasServer(conf) && !version.startsWith("2.3")) {
      // Hive 2.3's code would work on the database of another version's.
      throw new DecantException(
          "With spark.sql.hive.metastore.version="
              + version
              + ", this needs a metastore server. Set hive.metastore.uris.");
    }
  }

  static HiveConf hiveConf(Configuration hadoop) {
    HiveConf conf = new HiveConf();
    hadoop.forEach(entry -> conf.set(entry.getKey(), entry.getValue()));
    return conf;
  }

  static DecantException refusal(TException failure) {
    return new DecantException("The metastore refused: " + Reasons.of(failure), failure);
  }

  <T> T call(Call<T> call) {
    try {
      return CompletableFuture.supplyAsync(
              () -> InsertOnlyTables.shownTo(() -> callHere(call)), thread)
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof DecantException known ? known : e;
    }
  }

  private <T> T callHere(Call<T> call) {
    try {
      if (client == null) {
        client = MetastoreClient.retrying(conf, null);
      }
      return call.on(client);
    } catch (TException e) {
      throw refusal(e);
    }
  }

  @Override
  public void close() {
    CompletableFuture.runAsync(
            () -> {
              if (client != null) {
                client.close();
              }
            },
            thread)
        .join();
    thread.shutdown();
  }
}
