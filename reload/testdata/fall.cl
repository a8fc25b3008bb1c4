kernel void fall(global float *height) { height[get_global_id(0)] -= 1; }
