// Transfer functions and gamuts.

// As enum lb_transfer.
const uint TRANSFER_ENCODED = 0u;
const uint TRANSFER_LINEAR = 1u;
const uint TRANSFER_PQ = 3u;

// IEC 61966-2-1.
vec3 encode_srgb(vec3 light)
{
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
               lessThanEqual(light, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 signal)
{
    return mix(pow((signal + 0.055) / 1.055, vec3(2.4)), signal / 12.92,
               lessThanEqual(signal, vec3(0.04045)));
}

// SMPTE ST 2084, with light as a share of 10,000 nits.
vec3 encode_pq(vec3 light)
{
    vec3 power = pow(light, vec3(0.1593017578));
    return pow((0.8359375 + 18.8515625 * power) / (1.0 + 18.6875 * power), vec3(78.84375));
}

vec3 decode_pq(vec3 signal)
{
    vec3 root = pow(min(signal, 1.0), vec3(1.0 / 78.84375));
    return pow(max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), vec3(1.0 / 0.1593017578));
}

// ITU-R BT.2087, 4.
vec3 bt709_to_bt2020(vec3 light)
{
    return light * mat3(0.6274, 0.3293, 0.0433,
                        0.0691, 0.9195, 0.0114,
                        0.0164, 0.0880, 0.8956);
}

// ITU-R BT.2407, 2.2.
vec3 bt2020_to_bt709(vec3 light)
{
    return max(light * mat3(1.6605, -0.5876, -0.0728,
                            -0.1246, 1.1329, -0.0083,
                            -0.0182, -0.1006, 1.1187), 0.0);
}
