<?xml version="1.0"?>
<config>
    <default>
        <tea><brew><warmth>60</warmth></brew></tea>
    </default>
</config>
