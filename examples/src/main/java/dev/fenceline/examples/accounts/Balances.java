package dev.fenceline.examples.accounts;

/** The accounts' money. It has no lock: whoever calls it keeps each account's calls in order. */
final class Balances {
  private final long[] cents;

  Balances(int accounts) {
    cents = new long[accounts];
  }

  void credit(int account, long amount) {
    cents[account] += amount;
  }

  /** Returns what it took, which is nothing if the account has less than the amount. */
  long debit(int account, long amount) {
    long taken = cents[account] >= amount ? amount : 0;
    cents[account] -= taken;
    return taken;
  }

  long[] toArray() {
    return cents.clone();
  }
}
