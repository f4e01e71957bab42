package dev.decant.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** A program that is a real YARN with one node, on loopback. It works in its current folder. */
public final class TestYarn {
  private TestYarn() {}

  /** Once it is up, it writes {@code yarn-site.xml} into the folder that its argument names. */
  public static void main(String[] args) throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.RM_HOSTNAME, "127.0.0.1");
    conf.set(YarnConfiguration.RM_BIND_HOST, "127.0.0.1");
    conf.set(YarnConfiguration.NM_BIND_HOST, "127.0.0.1");
    conf.setInt(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, 16_384);
    conf.setInt(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 200);
    conf.setFloat(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);
    conf.set("yarn.scheduler.capacity.root.queues", "default");
    conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
    conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    MiniYARNCluster cluster = new MiniYARNCluster("yarn", 1, 1, 1);
    cluster.init(conf);
    cluster.start();
    cluster.waitForNodeManagersToConnect(60_000);
    Map<String, String> addresses =
        cluster.getConfig().getValByRegex("^yarn\\.resourcemanager\\..*address$");
    Path site = Path.of(args[0]);
    Files.move(SiteFile.write(site.resolve("next"), addresses), site.resolve("yarn-site.xml"));
  }
}
