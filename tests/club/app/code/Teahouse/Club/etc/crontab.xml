<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <group id="default">
        <job name="club_birthday_stamp" instance="Teahouse\Club\Model\Card" method="addStamp">
            <schedule>0 3 * * *</schedule>
        </job>
    </group>
</config>
