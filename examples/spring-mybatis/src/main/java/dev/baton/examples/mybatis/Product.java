package dev.baton.examples.mybatis;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import org.apache.ibatis.annotations.Mapper;

/** A row of the table {@code product}. */
public record Product(@TableId String code, int units) {
    @Mapper
    public interface Table extends BaseMapper<Product> {}
}
