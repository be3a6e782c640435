package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowSubscriberBlackboxVerification;

/** Runs the Reactive Streams TCK, which is written for TestNG. It cannot test its other rules. */
@Tag(Rig.HOST_ONLY)
@Tag(Rig.LENGTHY)
class SubscriberTckTest {
  @RegisterExtension final Rig rig = new Rig();

  static List<Named<Method>> rules() {
    List<Named<Method>> rules =
        Stream.of(FlowSubscriberBlackboxVerification.class.getMethods())
            .filter(method -> method.getName().startsWith("required_"))
            .map(method -> Named.of(method.getName(), method))
            .toList();
    assertThat(rules).hasSize(11);
    return rules;
  }

  @ParameterizedTest
  @MethodSource("rules")
  void theSubscriberKeeps(Method rule) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    FlowSubscriberBlackboxVerification<Runnable> tck =
        new FlowSubscriberBlackboxVerification<>(new TestEnvironment(10_000, 50)) {
          @Override
          public Flow.Subscriber<Runnable> createFlowSubscriber() {
            return executor.queue("q").capacity(8).open().asSubscriber();
          }

          @Override
          public Runnable createElement(int index) {
            return Rig.NO_OP;
          }
        };
    tck.startPublisherExecutorService();
    try {
      tck.setUp();
      rule.invoke(tck);
    } finally {
      tck.shutdownPublisherExecutorService();
    }
  }
}
