package dev.baton.spring.internal.name;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.reflect.Method;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.util.ClassUtils;

class NameExpressionTest {
    private static final Method SELL = ClassUtils.getMethod(Api.class, "sell", (Class<?>[]) null);
    private static final LocalDate DAY = LocalDate.of(2030, 1, 2);
    private static final Object[] ARGUMENTS = {"x", List.of(DAY), Map.of("k", DAY), DAY};

    interface Api {
        void sell(String code, List<LocalDate> days, Map<String, LocalDate> byKey, Object anything);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', commentCharacter = '%', textBlock = """
            'stock:' + #code +        | in single quotes
            stock:#code               | in single quotes
            'stock:#code'             | inside the quotes
            'stock:#{code}'           | inside the quotes
            'stock:' + code           | code refers to nothing
            #p4                       | #p4 is not a parameter
            #this                     | #this is not a parameter
            #code.substring(#form)    | #form is not a parameter
            #code ?: #fallback        | #fallback is not a parameter
            #code = 'a'               | is not allowed
            """)
    void findsMistakesWithoutEvaluating(String text, String why) {
        assertThatIllegalArgumentException().isThrownBy(() -> parse(text, SELL)).withMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', commentCharacter = '%', textBlock = """
            'issue#42:' + #a0                 | issue#42:x
            #days[0].month.value              | 1
            #days.^[year > 1].dayOfMonth      | 2
            #days.?[year > 1].![#this.year]   | 2030
            #byKey[k].leapYear ? 'a' : #code  | x
            #anything + 7                     | 2030-01-027
            'a+b:'+(1+2*3-1)+-1+(+2^2)        | a+b:6-14
            #anything.year                    | 2030
            #code?.toUpperCase()              | X
            #byKey.keySet().iterator().next() | k
            """)
    void acceptsWhatSpelCanEvaluate(String text, String name) {
        List<String> names = new ArrayList<>();
        parse(text, SELL).addNames(ARGUMENTS, names);

        assertThat(names).containsExactly(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', commentCharacter = '%', textBlock = """
            #days[0].yaer ?: 'none'                | yaer
            #code.toLowercase()                    | toLowercase
            @nobody.name()                         | nobody
            #byKey['absent'] + ':a'                | is null
            #byKey['absent'] + #anything           | is null
            'a%s%s'.formatted(1, #byKey['absent']) | is null
            #days.iterator().toString()            | has no toString()
            'a%s'.formatted(#days.iterator())      | has no toString()
            """)
    void otherMistakesFailTheCall(String text, String why) {
        NameExpression expression = parse(text, SELL);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> expression.addNames(ARGUMENTS, new ArrayList<>()))
                .withMessageContaining(why);
    }

    @Test
    void withoutParameterNamesOnlyPositionsWork() {
        Method compiledWithoutNames = ClassUtils.getMethod(String.class, "concat", String.class);
        List<String> names = new ArrayList<>();
        parse("#p0", compiledWithoutNames).addNames(new Object[] {"x"}, names);

        assertThat(names).containsExactly("x");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse("#str", compiledWithoutNames))
                .withMessageContainingAll("#str is not a parameter", "-parameters");
    }

    private static NameExpression parse(String text, Method method) {
        return new NameExpression(text, method, new DefaultListableBeanFactory());
    }
}
