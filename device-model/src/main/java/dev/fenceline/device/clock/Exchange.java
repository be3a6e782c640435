package dev.fenceline.device.clock;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * The four timestamps of a request and its reply, between two clocks.
 *
 * <p>Any thread may call any method, and none blocks.
 *
 * @param sent when the request left, on the asker's clock
 * @param received when it arrived, on the answerer's
 * @param replied when the reply left, on the answerer's
 * @param returned when that arrived, on the asker's
 */
public record Exchange(Timestamp sent, Timestamp received, Timestamp replied, Timestamp returned) {
  /**
   * Refuses a side whose two timestamps are of different clocks, or the wrong way round.
   *
   * @param sent when the request left
   * @param received when it arrived
   * @param replied when the reply left
   * @param returned when that arrived
   * @throws IllegalArgumentException if it refuses them
   */
  public Exchange {
    requireInOrder(sent, "sent", returned, "returned");
    requireInOrder(received, "received", replied, "replied");
  }

  /**
   * {@return the time on the link, there and back} The offset cancels, so this needs no
   * correlation. It is exact but for a tick of each clock and their drift during the exchange, so
   * one shorter than that can come out negative. Half of it is not the latency of either way.
   */
  public Duration roundTrip() {
    return returned.minus(sent).minus(replied.minus(received));
  }

  /**
   * {@return the request's latency} It throws as {@link Correlation#toHost} does.
   *
   * @param asker the correlation of the asker's clock
   * @param answerer that of the answerer's
   */
  public Interval outbound(Correlation asker, Correlation answerer) {
    return answerer.toHost(received).minus(asker.toHost(sent));
  }

  /**
   * {@return the reply's latency} It throws as {@link Correlation#toHost} does.
   *
   * @param asker the correlation of the asker's clock
   * @param answerer that of the answerer's
   */
  public Interval inbound(Correlation asker, Correlation answerer) {
    return asker.toHost(returned).minus(answerer.toHost(replied));
  }

  private static void requireInOrder(
      Timestamp first, String firstName, Timestamp second, String secondName) {
    if (requireNonNull(first, firstName + " is null")
            .compareTo(requireNonNull(second, secondName + " is null"))
        > 0) {
      throw new IllegalArgumentException(
          "%s, %s, is after %s, %s: give them in the order that they happened"
              .formatted(firstName, first, secondName, second));
    }
  }
}
