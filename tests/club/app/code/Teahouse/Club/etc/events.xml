<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <event name="club_card_issued">
        <observer name="welcome_points" instance="Teahouse\Loyalty\Observer\AwardPoints"/>
    </event>
</config>
