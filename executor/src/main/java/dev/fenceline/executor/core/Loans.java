package dev.fenceline.executor.core;

import java.util.Iterator;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;

/** The loans of high priority that one queue or key has been given. Lock-free, for any thread. */
public final class Loans {
  /** The end of no loan. No slot lies before it. */
  public static final long NONE = 0;

  private static final AtomicLong SERIALS = new AtomicLong();

  /** Lenders change it, and then have the borrower told. */
  private final ConcurrentSkipListSet<Loan> loans = new ConcurrentSkipListSet<>();

  /** Has the borrower call {@link #read}. It must not block. */
  final Runnable onChange;

  /** The borrower's own. */
  private long end = NONE;

  public Loans(Runnable onChange) {
    this.onChange = onChange;
  }

  /** For the borrower: takes in the changes. */
  public void read() {
    Iterator<Loan> furthest = loans.iterator();
    end = furthest.hasNext() ? furthest.next().point.position() : NONE;
  }

  /** For the borrower: the slots before this position run at high priority, as last read. */
  public long end() {
    return end;
  }

  Loan add(MonitoredPoint point) {
    Loan loan = new Loan(this, point, SERIALS.incrementAndGet());
    loans.add(loan);
    return loan;
  }

  /** One loan, up to a point. The furthest sorts first. */
  record Loan(Loans borrower, MonitoredPoint point, long serial) implements Comparable<Loan> {
    /** Returns whether the borrower must be told, since it has not yet come to that point. */
    boolean withdraw() {
      borrower.loans.remove(this);
      return !point.isSettled();
    }

    @Override
    public int compareTo(Loan other) {
      int byPosition = Long.compare(other.point.position(), point.position());
      return byPosition != 0 ? byPosition : Long.compare(serial, other.serial);
    }
  }
}
