package dev.decant.source;

import dev.decant.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;

/**
 * Makes LIMIT and OFFSET count rows in their order. Unless it collects them in the driver, Spark
 * shuffles the rows to one task and counts them as they arrive, which from several executors is in
 * any order. So they are numbered before that shuffle, and sorted by number after it.
 */
final class OrderedLimits extends Rule<LogicalPlan> {
  private static final String POSITION = "_decant_position";

  private final SparkSession spark;

  OrderedLimits(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark has yet to turn such a subquery into a join, and can't with these nodes in it.
    return plan instanceof Subquery subquery && subquery.correlated() ? plan : rewrite(plan, false);
  }

  /**
   * {@code topK} is whether the node lies between a limit and the sort that Spark merges it with.
   */
  private LogicalPlan rewrite(LogicalPlan plan, boolean topK) {
    boolean merged = !(plan instanceof Sort) && (topK || (counts(plan) && isTopK(plan)));
    List<LogicalPlan> children = new ArrayList<>();
    for (LogicalPlan child : children(plan)) {
      LogicalPlan rewritten = rewrite(child, merged);
      children.add(!merged && needsOrder(plan, child) ? inOrder(rewritten) : rewritten);
    }
    return children.isEmpty()
        ? plan
        : (LogicalPlan) Scala.call(plan, "withNewChildren", Scala.seq(children));
  }

  /** Spark keeps the best rows of each task and sorts them again, which is right. */
  private boolean isTopK(LogicalPlan plan) {
    Object strategy = spark.sessionState().planner().SpecialLimits();
    return !Scala.list(Scala.call(strategy, "apply", plan), Object.class).isEmpty();
  }

  /** A LIMIT of unsorted rows may take any of them, and is left as quick as it is. */
  private static boolean needsOrder(LogicalPlan plan, LogicalPlan child) {
    return counts(plan)
        && !counts(child)
        && !isDone(child)
        && (plan instanceof Offset || isSorted(child));
  }

  private static boolean counts(LogicalPlan plan) {
    return plan instanceof GlobalLimit || plan instanceof Offset;
  }

  private static boolean isDone(LogicalPlan plan) {
    return plan instanceof Project project
        && project.child() instanceof Sort sort
        && Scala.list(sort, "order", SortOrder.class).stream()
            .anyMatch(
                key ->
                    key.child() instanceof NamedExpression named && named.name().equals(POSITION));
  }

  /** A leaf can be sorted too: a cached query stands in for its own sort. */
  private static boolean isSorted(LogicalPlan plan) {
    List<LogicalPlan> children = children(plan);
    return !Scala.list(plan, "outputOrdering", Object.class).isEmpty()
        || (children.size() == 1 && isSorted(children.get(0)));
  }

  private static LogicalPlan inOrder(LogicalPlan rows) {
    Object none = Scala.seq(List.of());
    Alias position =
        Scala.construct(
            Alias.class,
            new MonotonicallyIncreasingID(),
            POSITION,
            NamedExpression.newExprId(),
            none,
            Option.empty(),
            none);
    Object columns = Scala.call(rows, "output");
    List<Object> numbered = Scala.list(columns, Object.class);
    numbered.add(position);
    LogicalPlan together =
        new Repartition(1, true, Scala.construct(Project.class, Scala.seq(numbered), rows));
    SortOrder key =
        Scala.construct(
            SortOrder.class, position.toAttribute(), Ascending$.MODULE$, NullsFirst$.MODULE$, none);
    return Scala.construct(
        Project.class,
        columns,
        Scala.construct(Sort.class, Scala.seq(List.of(key)), false, together));
  }

  private static List<LogicalPlan> children(LogicalPlan plan) {
    return Scala.list(plan, "children", LogicalPlan.class);
  }
}
