package dev.fenceline.executor.monitor;

/**
 * How many attempts the rescue hook has left. A failure of the hook's own work draws on the budget
 * that is running. Any other renews it, but those that the hook might have caused through another
 * thread do so only a few times in a row. For the rescue's thread only.
 */
final class Budget {
  static final int MOST_DOUBTFUL_RENEWALS = 16;

  private final int attempts;
  private int left;
  private int doubtfulRenewals;
  private boolean gaveUp;

  Budget(int attempts) {
    this.attempts = attempts;
  }

  void onAlarm(RescueWork.Origin origin) {
    switch (origin) {
      case USER -> renew(0);
      case UNKNOWN -> {
        if (doubtfulRenewals < MOST_DOUBTFUL_RENEWALS) {
          renew(doubtfulRenewals + 1);
        }
      }
      case HOOK -> {}
    }
  }

  boolean tryTake() {
    boolean any = left > 0;
    left -= any ? 1 : 0;
    return any;
  }

  /** Returns true once for each budget that has run out. */
  boolean tryGiveUp() {
    boolean first = !gaveUp;
    gaveUp = true;
    return first;
  }

  private void renew(int doubtful) {
    left = attempts;
    doubtfulRenewals = doubtful;
    gaveUp = false;
  }
}
