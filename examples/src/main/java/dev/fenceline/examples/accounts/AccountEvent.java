package dev.fenceline.examples.accounts;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * One event of the stream. A transfer is refused if its account lacks the money, so order matters.
 */
sealed interface AccountEvent {
  record Deposit(int account, long cents) implements AccountEvent {}

  record Transfer(int from, int to, long cents) implements AccountEvent {}

  /** A third of them are transfers, and a few accounts have most of the traffic. */
  static List<AccountEvent> random(long seed, int accounts, int count) {
    SplittableRandom random = new SplittableRandom(seed);
    IntSupplier account = () -> random.nextInt(1 + random.nextInt(accounts));
    return Stream.<AccountEvent>generate(
            () ->
                random.nextInt(3) == 0
                    ? new Transfer(account.getAsInt(), account.getAsInt(), random.nextInt(50_000))
                    : new Deposit(account.getAsInt(), random.nextInt(1_000)))
        .limit(count)
        .toList();
  }
}
