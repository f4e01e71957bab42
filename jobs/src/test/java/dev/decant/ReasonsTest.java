package dev.decant;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.junit.jupiter.api.Test;

class ReasonsTest {
  @Test
  void causesGoOnPastOnesThatAreEqual() {
    Throwable root = new SQLException("the reason");
    Throwable inner = new MetaException("see the next").initCause(root);
    Throwable outer = new MetaException("see the next").initCause(inner);

    assertThat(outer).isEqualTo(inner);
    assertThat(Reasons.causes(outer)).hasSize(3).endsWith(root);
  }

  @Test
  void causesEndWhereTheyLoop() {
    Throwable inner = new Exception("inner");
    Throwable outer = new Exception("outer", inner);
    inner.initCause(outer);

    assertThat(Reasons.causes(outer)).hasSize(2);
  }
}
