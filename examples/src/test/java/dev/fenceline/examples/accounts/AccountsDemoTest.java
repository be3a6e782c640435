package dev.fenceline.examples.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountsDemoTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 50, 5_000})
  void theBalancesAreThoseOfAPlainLoopAndDependOnTheOrder(int accounts) {
    List<AccountEvent> events = AccountEvent.random(accounts, accounts, 30_000);
    List<AccountEvent> reversed = new ArrayList<>(events);
    Collections.reverse(reversed);

    assertThat(AccountsDemo.applyByKey(events, accounts))
        .isEqualTo(AccountsDemo.applyInALoop(events, accounts))
        .isNotEqualTo(AccountsDemo.applyInALoop(reversed, accounts));
  }
}
