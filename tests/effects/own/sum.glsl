vec4 lookback_effect()
{
    return mat4(lookback_input0(), lookback_input1(), lookback_input2(), lookback_input3()) * lookback_value(0) +
           mat4(lookback_input4(), lookback_input5(), lookback_input6(), lookback_input7()) * lookback_value(1);
}
