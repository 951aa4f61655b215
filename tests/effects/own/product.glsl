vec4 lookback_effect()
{
#ifdef PRODUCT_BY_ID
    return subpassLoad(lookback_attachment2, gl_SampleID) * lookback_input5() + lookback_value(5);
#else
    return lookback_input2() * lookback_input5() + lookback_value(5);
#endif
}
