<?xml version="1.0"?>
<widgets>
    <widget id="tea_of_the_day" class="Rival\First\Worker">
        <label>Tea of the Day</label>
        <description>Shows one tea</description>
    </widget>
</widgets>
