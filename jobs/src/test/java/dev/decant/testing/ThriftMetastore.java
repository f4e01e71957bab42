package dev.decant.testing;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves the shared Spark's metastore to other processes, on loopback. */
public final class ThriftMetastore implements AutoCloseable {
  private final TServerSocket socket =
      new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  private final TServer server;

  public ThriftMetastore() throws Exception {
    TestSpark.sql("SHOW TABLES");
    HiveConf conf = new HiveConf();
    TestSpark.session()
        .sessionState()
        .newHadoopConf()
        .forEach(entry -> conf.set(entry.getKey(), entry.getValue()));
    // Clients in other processes use tables of the schema that the shared Spark never made.
    conf.set("datanucleus.schema.autoCreateAll", "true");
    var handler = HiveMetaStore.newRetryingHMSHandler("test", conf, false);
    server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .processor(new TUGIBasedProcessor<>(handler))
                .transportFactory(new TUGIContainingTransport.Factory()));
    Thread thread = new Thread(server::serve, "metastore");
    thread.setDaemon(true);
    thread.start();
  }

  /** The Spark setting that leads to it. */
  public String setting() {
    return "spark.hadoop.hive.metastore.uris=" + uri();
  }

  public String uri() {
    return "thrift://127.0.0.1:" + socket.getServerSocket().getLocalPort();
  }

  @Override
  public void close() {
    server.stop();
  }
}
