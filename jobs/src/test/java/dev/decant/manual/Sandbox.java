package dev.decant.manual;

import dev.decant.testing.Outcome;
import dev.decant.testing.Temp;
import dev.decant.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a page finds when it starts: an empty {@code /tmp/decant}, the demo's tables, and empty
 * databases.
 */
final class Sandbox implements AutoCloseable {
  private static final String FOLDER = "/tmp/decant";
  private static final String DATABASE = "example";

  private final Path folder = Temp.folder("manual").toRealPath();
  private final List<TestDatabase> servers = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, String> shownAs = new LinkedHashMap<>();
  private final Warehouse warehouse;
  private final Shell shell;

  /** Sets up only what these commands use. */
  Sandbox(String commands, Warehouse warehouse) throws Exception {
    this.warehouse = warehouse;
    if (Pattern.compile("\\bdemo\\b").matcher(commands).find()) {
      warehouse.makeDemo();
    }
    if (commands.contains("MARIADB_URL")) {
      addServer("MARIADB_URL", TestDatabase.mariadb(), 3306);
    }
    if (commands.contains("POSTGRES_URL")) {
      addServer("POSTGRES_URL", TestDatabase.postgres(), 5432);
    }
    shownAs.put(folder.toString(), FOLDER);
    shell = warehouse.shell(folder, environment);
  }

  Outcome run(String command) throws IOException {
    return shell.run(warehouse.typed(command).replace(FOLDER, folder.toString()));
  }

  /** The lines that a reader would see, without the progress that a busy machine adds. */
  List<String> lines(Outcome outcome) {
    String text = outcome.out();
    for (Map.Entry<String, String> name : shownAs.entrySet()) {
      text = text.replace(name.getKey(), name.getValue());
    }
    return warehouse
        .shown(text)
        .lines()
        .filter(line -> !line.matches(".*, \\d+:\\d\\d so far"))
        .toList();
  }

  private void addServer(String variable, TestDatabase server, int usualPort) throws SQLException {
    execute(server, "CREATE DATABASE " + DATABASE);
    servers.add(server);
    environment.put(variable, server.url().replaceFirst("\\w+\\?", DATABASE + "?"));
    shownAs.put("127.0.0.1:" + server.port(), "localhost:" + usualPort);
  }

  private static void execute(TestDatabase server, String sql) throws SQLException {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    shell.close();
    warehouse.close();
    for (TestDatabase server : servers) {
      execute(server, "DROP DATABASE " + DATABASE);
    }
  }
}
