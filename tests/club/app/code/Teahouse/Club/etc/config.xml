<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <default>
        <club>
            <cards>
                <enabled>1</enabled>
            </cards>
            <albums>
                <enabled>0</enabled>
            </albums>
        </club>
    </default>
</config>
