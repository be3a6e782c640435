package dev.fenceline.examples.accounts;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.keyed.KeyedExecutor;
import java.util.Arrays;
import java.util.List;

/**
 * Applies a stream of events with each account as a key, and checks the result against a plain
 * loop.
 */
public final class AccountsDemo {
  private static final int ACCOUNTS = 1_000;
  private static final int EVENTS = 300_000;

  private AccountsDemo() {}

  /** Returns a line of text, or throws if a balance differs. */
  public static String run() {
    List<AccountEvent> events = AccountEvent.random(1, ACCOUNTS, EVENTS);
    if (!Arrays.equals(applyByKey(events, ACCOUNTS), applyInALoop(events, ACCOUNTS))) {
      throw new IllegalStateException("the balances differ from those of a plain loop");
    }
    return "%d events on %d accounts: every balance equals that of a plain loop"
        .formatted(EVENTS, ACCOUNTS);
  }

  static long[] applyByKey(List<AccountEvent> events, int accounts) {
    Balances balances = new Balances(accounts);
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(4));
        KeyedExecutor<Integer> keyed = KeyedExecutor.create(executor)) {
      for (AccountEvent event : events) {
        if (event instanceof AccountEvent.Deposit deposit) {
          keyed.execute(
              deposit.account(), () -> balances.credit(deposit.account(), deposit.cents()));
        } else if (event instanceof AccountEvent.Transfer transfer) {
          long[] taken = new long[1];
          keyed.execute(
              transfer.from(), () -> taken[0] = balances.debit(transfer.from(), transfer.cents()));
          // The key waits, and no thread.
          keyed.waitFor(transfer.to(), keyed.record(transfer.from()));
          keyed.execute(transfer.to(), () -> balances.credit(transfer.to(), taken[0]));
        }
      }
    }
    return balances.toArray();
  }

  static long[] applyInALoop(List<AccountEvent> events, int accounts) {
    Balances balances = new Balances(accounts);
    for (AccountEvent event : events) {
      if (event instanceof AccountEvent.Deposit deposit) {
        balances.credit(deposit.account(), deposit.cents());
      } else if (event instanceof AccountEvent.Transfer transfer) {
        balances.credit(transfer.to(), balances.debit(transfer.from(), transfer.cents()));
      }
    }
    return balances.toArray();
  }
}
