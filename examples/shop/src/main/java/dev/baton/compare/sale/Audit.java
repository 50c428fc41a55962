package dev.baton.compare.sale;

import dev.baton.shop.model.LedgerEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Whether three records agree: the answers that buyers got, the ledger, and the stock that is left.
 *
 * @param sold the units that buyers were told they had bought
 * @param findings empty if the audit is passed
 */
public record Audit(long sold, long left, long oversold, List<String> findings) {

    static Audit of(long stock, List<Answer> answers, List<LedgerEntry> ledger, Map<String, Long> warehouses) {
        long sold = count(answers, Answer.Kind.ACCEPTED);
        long left = warehouses.values().stream().mapToLong(Long::longValue).sum();
        long oversold = Math.max(0, sold - stock);

        List<String> findings = new ArrayList<>();
        note(findings, "Units sold beyond the stock", oversold);
        note(findings, "Units by which sold plus left differs from the stock", Math.abs(sold + left - stock));
        note(findings, "Buyers turned away though stock was left", left > 0 ? count(answers, Answer.Kind.SOLD_OUT) : 0);
        note(findings, "Buyers who got an error or no answer", count(answers, Answer.Kind.ERROR));
        note(findings, "Orders whose answer and ledger entries disagree", disagreements(answers, ledger));
        findings.addAll(checkLedger(ledger, warehouses));
        return new Audit(sold, left, oversold, findings);
    }

    /** Checks that each row's entries form one chain from zero to its present count, which never goes negative. */
    public static List<String> checkLedger(List<LedgerEntry> ledger, Map<String, Long> warehouses) {
        Map<String, Long> counts = new HashMap<>();
        long stale = 0;
        long negative = 0;
        for (LedgerEntry entry : ledger) {
            stale += entry.before() == counts.getOrDefault(entry.warehouse(), 0L) ? 0 : 1;
            negative += entry.after() < 0 ? 1 : 0;
            counts.put(entry.warehouse(), entry.after());
        }
        List<String> findings = new ArrayList<>();
        note(findings, "Writes made from an out-of-date count", stale);
        note(findings, "Writes that took a count below zero", negative);
        if (!counts.equals(warehouses)) {
            findings.add("The ledger does not end at the stock that is left");
        }
        return findings;
    }

    private static long disagreements(List<Answer> answers, List<LedgerEntry> ledger) {
        Map<String, Long> taken = new HashMap<>();
        for (LedgerEntry entry : ledger) {
            if (entry.orderId() != null) {
                taken.merge(entry.orderId(), entry.before() - entry.after(), Long::sum);
            }
        }
        Set<String> wrong = new HashSet<>(taken.keySet());
        for (Answer answer : answers) {
            long promised = answer.kind() == Answer.Kind.ACCEPTED ? 1 : 0;
            if (taken.getOrDefault(answer.orderId(), 0L) == promised) {
                wrong.remove(answer.orderId());
            } else {
                wrong.add(answer.orderId());
            }
        }
        return wrong.size();
    }

    private static long count(List<Answer> answers, Answer.Kind kind) {
        return answers.stream().filter(answer -> answer.kind() == kind).count();
    }

    private static void note(List<String> findings, String what, long count) {
        if (count > 0) {
            findings.add(String.format(Locale.ROOT, "%s: %,d", what, count));
        }
    }
}
