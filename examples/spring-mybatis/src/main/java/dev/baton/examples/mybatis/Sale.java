package dev.baton.examples.mybatis;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import java.time.LocalDate;
import org.apache.ibatis.annotations.Mapper;

/** A row of the table {@code sale}: one unit that a customer has bought. */
public record Sale(@TableId String id, long customer, String productCode, LocalDate soldOn) {
    @Mapper
    public interface Table extends BaseMapper<Sale> {}
}
