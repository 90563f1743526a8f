"""Extreme learning machines on pixels, after Cecotti, Boumedine and Callaghan.

"Hand-drawn symbol recognition in immersive virtual reality using deep extreme learning machines".
"""
